"""What the chat says of itself."""

from jutulgpt.studies.catalogue import STUDIES

WELCOME = (
    "JutulGPT, with {model}.\n"
    "Describe a simulation, give a file to run, or ask a question. /help lists the commands.\n"
    "Alt-Enter starts a new line, Ctrl-C cancels a step and Ctrl-D leaves.\n"
)
COMMANDS = {
    "ledger": "Every value of the last case, or those whose key holds a word: /ledger fluid",
    "code": "Its program",
    "plots": "Open its report, and list its figures",
    "cost": "Model calls, tokens and dollars so far",
    "undo": "Go back to the case before",
    "new": "Start a case afresh: /new REQUEST",
    "set": "Change a ledger key: /set rock.kv_kh=0.1",
    "attach": "Take values from a PDF or text file for the next request",
    **{name: summary.removesuffix(".") for name, summary in STUDIES.items()},
    "describe": "The case in words",
    "replay": "Run it again and compare",
    "help": "This list. A study's options: /ensemble --help",
    "quit": "Leave",
}
