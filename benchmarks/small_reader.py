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

from pydantic_core import from_json

from jutulgpt.agent.models.calls import Models
from jutulgpt.agent.models.reader import ReadReply, claims_in, question_on, reading_from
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


def salvaged(text):
    """The product would ask again. Here the complete claims of a reply that was cut off are judged too."""
    try:
        values = from_json(text[text.find("{") :], allow_partial=True)["values"]
        return ReadReply(values=[value for value in values if {"key", "value", "quote"} <= set(value)])
    except (ValueError, LookupError, TypeError):
        return ReadReply(values=[])


def judge(case, settings):
    text = case["request"]
    said = Models(settings).call("read", "read", question_on(text)).text
    try:
        reply, is_usable = ReadReply.model_validate_json(said[said.find("{") : said.rfind("}") + 1]), True
    except ValueError:
        reply, is_usable = salvaged(said), False
    claims = list(claims_in(reply))
    alone, whole = ground(text, claims), reading_from(reply, text, can_write=True)
    wrong = {repr(entry) for entry in users(alone) + users(whole) if is_wrong(entry, case)}
    refused = [finding.message for finding in alone.findings if finding.check == "ungrounded"]
    tally = Counter(
        requests=1,
        usable=int(is_usable),
        claims=len(claims),
        refused=len(refused),
        accepted=len(users(alone)),
        wrong=len(wrong),
        same_outcome=int(whole.clear == read_request(text).clear and not whole.beyond_spec),
    )
    print(f"{case['id']}: {dict(tally)}", said, *refused, *(f"WRONG {one}" for one in wrong), sep="\n  ", flush=True)
    return tally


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
        f"{total['usable']} of {total['requests']} replies were usable as they came. In all they made "
        f"{total['claims']} claims: {total['refused']} were refused, and {total['accepted']} values became the user's. "
        f"{total['wrong']} values were wrongly labelled `user`. "
        f"{total['same_outcome']} requests were accepted or declined as they are with no model."
    )
    raise SystemExit(1 if total["wrong"] or not total["claims"] else 0)
