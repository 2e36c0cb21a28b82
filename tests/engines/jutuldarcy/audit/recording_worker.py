"""The Julia worker's service, which also writes down each message of our tracer and the audit's reply to it."""

import json

from jutulgpt.engines.jutuldarcy import embedding

start, sources, tidy, rest = embedding.start, embedding.sources, embedding.tidy, embedding.rest


def serve(job, link):
    # Julia must be loaded before anything that brings Python's OpenSSL.
    from unittest.mock import patch

    from jutulgpt.engines.jutuldarcy import service
    from tests.engines.jutuldarcy.audit.recordings import TRANSCRIPT, RecordingHost

    transcript = {}
    with patch.object(service, "Host", lambda *arguments: RecordingHost(transcript, *arguments)):
        attempt = embedding.serve(job, link)
    (job.scratch / TRANSCRIPT).write_text(json.dumps(transcript), encoding="utf-8")
    return attempt
