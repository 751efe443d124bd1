"""Every link between the docs leads to a file, and to a heading if it names one."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def prose(page):
    return re.sub(r"```.*?```|`[^`\n]*\]\([^`\n]*`", "", page.read_text("utf-8"), flags=re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


links = [
    (page, link)
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    for link in re.findall(r"\]\((?!https?:)([^) ]+)\)", prose(page))
]
broken = [f"{page.name}: {link}" for page, link in links if not leads_somewhere(page, link)]
print(f"{len(links)} links", *broken, sep="\n")
sys.exit(1 if broken or not links else 0)
