"""`python demo/picture.py > docs/view.svg` draws the README's picture from a run of the demo."""

from html import escape

from run import run_suite

from tinyjuice.view.tokens import estimate

GREY, WHITE, RED, ORANGE = "#8b949e", "#e6edf3", "#ff7b72", "#ffa657"
LINE_PIXELS, CHARACTER_PIXELS = 19, 8.2


def colour_of(line: str) -> str:
    if line.startswith("["):
        return ORANGE
    return RED if "FAILED" in line or line.startswith("E ") else WHITE


def title(name: str, text: str) -> tuple[str, str]:
    return f"# {name}: {len(text.splitlines())} lines, about {estimate(text):,} tokens", GREY


def main() -> None:
    before, after, _, _ = run_suite()
    passes = [line for line in before.splitlines() if "PASSED" in line]
    rows = [
        title("pytest -v prints", before),
        *((line, WHITE) for line in passes[:3]),
        ("⋮", WHITE),
    ]
    rows += [("", WHITE), title("the model gets", after)]
    rows += [(line, colour_of(line)) for line in after.splitlines()]
    width = round(CHARACTER_PIXELS * max(len(line) for line, _ in rows)) + 36
    height = LINE_PIXELS * len(rows) + 26
    size = f'viewBox="0 0 {width} {height}" width="{width}"'
    print(f'<svg xmlns="http://www.w3.org/2000/svg" {size}>')
    print(f'<rect width="{width}" height="{height}" rx="8" fill="#0d1117"/>')
    print('<g font-family="Menlo, Consolas, monospace" font-size="13.5">')
    for number, (line, colour) in enumerate(rows):
        text = escape(line).replace(" ", "\u00a0")
        print(f'<text x="18" y="{27 + LINE_PIXELS * number}" fill="{colour}">{text}</text>')
    print("</g></svg>")


if __name__ == "__main__":
    main()
