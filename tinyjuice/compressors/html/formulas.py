"""MathML on one line. Its text alone would run together, so that one half read as 12."""

from selectolax.lexbor import LexborNode

_FORMS = {
    "mfrac": "{}/{}",
    "msup": "{}^{}",
    "mover": "{}^{}",
    "msub": "{}_{}",
    "munder": "{}_{}",
    "msubsup": "{}_{}^{}",
    "munderover": "{}_{}^{}",
    "mroot": "{}^(1/{})",
}
# For elements with any number of children: what opens them, parts them and closes them.
_LISTS = {
    "msqrt": ("sqrt(", " ", ")"),
    "mfenced": ("(", ", ", ")"),
    "mtable": ("[", "; ", "]"),
    "mtr": ("", ", ", ""),
}
_UNSEEN = ("annotation", "annotation-xml", "mphantom", "-comment")
_MAX_DEPTH = 50


def spell(formula: LexborNode) -> str:
    """The TeX that it was made from, if the page gives that."""
    tex = formula.css_first('annotation[encoding="application/x-tex"]')
    return f" {formula.attributes.get('alttext') or (tex.text() if tex else _spell(formula, 0))} "


def _spell(node: LexborNode, depth: int) -> str:
    tag = node.tag or ""
    if tag == "-text" or depth > _MAX_DEPTH:
        return node.text(separator=" ").strip()
    children = (child for child in node.iter(include_text=True) if child.tag not in _UNSEEN)
    parts = [part for child in children if (part := _spell(child, depth + 1))]
    if (form := _FORMS.get(tag)) and form.count("{}") == len(parts):
        if node.attributes.get("linethickness") in ("0", "0px"):
            form = "{} choose {}"
        whole = form.format(*(one if one.isalnum() or not one[1:] else f"({one})" for one in parts))
        return f"({whole})" if tag == "mfrac" and depth > 1 else whole
    opening, joint, closing = _LISTS.get(tag, ("", " ", ""))
    return opening + joint.join(parts) + closing
