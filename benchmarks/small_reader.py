"""Has a small model read the sample requests, and counts the values that are wrongly labelled `user`.

python benchmarks/small_reader.py REQUESTS.jsonl --model compatible:NAME [--reply-tokens N]

The server's address is JUTULGPT_BASE_URL. Each line of the file: {"id", "request", "stated": {KEY: SI value}}.
The rules read these requests by themselves, which would hide the model. So it is asked about the bare request, and its
claims are judged twice: through the grounding check alone, and in a whole reading beside the rules' claims.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from jutulgpt.agent.models.calls import ModelError, Models
from jutulgpt.agent.models.reader import ask_reader, claims_in, reading_from
from jutulgpt.agent.reading.grounding import TOLERANCE, ground
from jutulgpt.agent.reading.rules import read_request
from jutulgpt.ledger.comparison import same_value
from jutulgpt.settings import load_settings


def users(reading):
    entries = [*reading.entries, *(entry for varied in reading.variants.values() for entry in varied)]
    return [entry for entry in entries if entry.source == "user"]


def is_wrong(entry, case):
    """The file does not list all that a request states, so another key must agree with the rules' reading."""
    if entry.key.startswith("request."):
        return entry.evidence not in case["request"]
    if entry.key in case["stated"]:
        return not same_value(entry.value, case["stated"][entry.key], 0.02)
    ruled = users(read_request(case["request"]))
    return not any(other.key == entry.key and same_value(entry.value, other.value, TOLERANCE) for other in ruled)


def judge(case, settings):
    models, text = Models(settings), case["request"]
    try:
        reply = ask_reader(models, "read", text)
    except ModelError as problem:
        print(f"{case['id']}: {problem}", flush=True)
        return Counter(requests=1, replies=len(models.calls))
    claims = list(claims_in(reply))
    alone, whole = ground(text, claims), reading_from(reply, text, can_write=True)
    wrong = {repr(entry) for entry in users(alone) + users(whole) if is_wrong(entry, case)}
    refused = [finding.message for finding in alone.findings if finding.check == "ungrounded"]
    print(
        f"{case['id']}: {len(claims)} claims", *refused, *(f"WRONG {entry}" for entry in wrong), sep="\n  ", flush=True
    )
    return Counter(
        requests=1,
        replies=len(models.calls),
        usable=1,
        claims=len(claims),
        refused=len(refused),
        accepted=len(users(alone)),
        wrong=len(wrong),
        same_outcome=whole.clear == read_request(text).clear and not whole.beyond_spec,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("requests", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--reply-tokens", type=int, default=400)
    options = parser.parse_args()
    loaded = load_settings(model=options.model, reply_tokens=options.reply_tokens)
    lines = options.requests.read_text(encoding="utf-8").splitlines()
    total = sum((judge(json.loads(line), loaded) for line in lines if line.strip()), Counter())
    print(
        f"{total['usable']} of {total['replies']} replies to {total['requests']} requests were usable. They made "
        f"{total['claims']} claims: {total['refused']} were refused, and {total['accepted']} values became the user's. "
        f"{total['wrong']} values were wrongly labelled `user`. "
        f"{total['same_outcome']} requests were accepted or declined as they are with no model."
    )
    raise SystemExit(1 if total["wrong"] or not total["claims"] else 0)
