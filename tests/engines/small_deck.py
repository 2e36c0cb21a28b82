"""A deck of twelve cells, written for these tests, and ways to vary it."""

TEXT = """\
-- Water pushes oil along two layers.
RUNSPEC
TITLE
  Two layers, oil / water
DIMENS
  6 1 2 /
OIL
WATER
METRIC
START
  1 'MAR' 2030 /
TABDIMS
/
WELLDIMS
  3 2 1 3 /

GRID
DX
  12*50 /
DY
  12*40 /
DZ
  6*4 6*6 /
TOPS
  6*1500 /
PORO
  12*0.2 /
PERMX
  6*300 6*100 /
COPY
  PERMX PERMY /
  PERMX PERMZ /
/
MULTIPLY
  PERMZ 0.1 /
/

PROPS
DENSITY
  820 1020 /
PVTW
  150 1.01 4e-5 0.6 0 /
PVCDO
  150 1.2 1e-4 2.5 0 /
ROCK
  150 5e-5 /
SWOF
  0.2 0    0.9  0
  0.5 0.15 0.25 0
  0.8 0.6  0    0
  1   1    0    0 /

SOLUTION
EQUIL
  1500 150 1600 /

SCHEDULE
WELSPECS
  'IN'  'G' 1 1 1* 'WATER' /
  'OUT' 'G' 6 1 1* 'OIL' /
/
COMPDAT
  'IN'  2* 1 2 'OPEN' 2* 0.2 /
  'OUT' 2* 1 2 'OPEN' 2* 0.2 /
/
WCONINJE
  'IN' 'WATER' 'OPEN' 'RATE' 20 1* 400 /
/
WCONPROD
  'OUT' 'OPEN' 'BHP' 5* 140 /
/
TSTEP
  4*50 /
END
"""


def text_with(*replacements):
    text = TEXT
    for old, new in replacements:
        assert old in text, old
        text = text.replace(old, new, 1)
    return text


def write(folder, *replacements, name="SMALL.DATA"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text_with(*replacements), encoding="utf-8")
    return folder / name


def before(keyword, text):
    """A replacement that puts text ahead of a keyword."""
    return f"\n{keyword}\n", f"\n{text}\n{keyword}\n"


def line_of(path, keyword):
    return path.read_text(encoding="utf-8").split("\n").index(keyword) + 1
