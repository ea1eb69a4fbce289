"""Which indices of a sum play the same part. Only their orders need trying for a canonical name."""

from __future__ import annotations

from collections.abc import Mapping

from theorems.kernel.normal import Atom, Head, Poly


def alike(indices: list[Head], body: Poly) -> list[list[Head]]:
    """Sort the indices into classes that their use cannot tell apart (colour refinement)."""
    colours = dict.fromkeys(indices, 0)
    while len(set(colours.values())) < len(indices):
        signatures = {
            index: (colours[index], *_signature(index, body, colours)) for index in indices
        }
        ranked = sorted(set(signatures.values()))
        if len(ranked) == len(set(colours.values())):
            break
        colours = {index: ranked.index(signatures[index]) for index in indices}
    return [[i for i in indices if colours[i] == c] for c in sorted(set(colours.values()))]


def _signature(index: Head, body: Poly, colours: dict[Head, int]) -> list[str]:
    paint: dict[str, str] = {
        other: "!" if other == index else f"<{colour}>" for other, colour in colours.items()
    }
    return sorted([_outline(atom, paint) for atom in max(body.terms) if index in atom.free])


def _outline(atom: Atom, paint: Mapping[str, str]) -> str:
    """Its spelling with the indices painted over, and with nothing that their names could sway.

    That is the order of terms and factors, the weights, and the names of inner variables.
    """
    if atom.free.isdisjoint(paint) and "#" not in atom:
        return atom
    head = atom.head or ""
    name = paint.get(head) or ("#" if head.startswith("#") else head)
    args = [
        "+".join(sorted(["*".join(sorted([_outline(a, paint) for a in m])) for m in arg.terms]))
        for arg in atom.args
    ]
    return f"{atom.kind}:{name}({';'.join(args)})"
