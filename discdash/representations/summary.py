"""A representation's facts in words, for the command line and the dashboard alike."""

from discdash.representations.store import About


def overview(name: str, about: About) -> dict[str, str | int]:
    """One row of a table of representations."""
    losses = about.get("held_out", {}).get(str(about["size"]))
    loss = "{trained:.3f} (untrained {untrained:.3f})".format(**losses) if losses else ""
    return {
        "name": name,
        "kind": about["kind"],
        "size": about["size"],
        "words": about["words"],
        "case": "lower-cased" if about["lowercased"] else "kept",
        "held-out loss": loss,
        "origin": about["origin"],
    }


def sentences(name: str, about: About) -> list[str]:
    unit = "clusters" if about["kind"] == "clusters" else "dimensions"
    case = "lower-cased" if about["lowercased"] else "case kept"
    lines = [f"{name}: {about['words']:,} words ({case}), {about['size']:,} {unit}."]
    lines.append(f"{about['origin']}.")
    if losses := about.get("held_out", {}).get(str(about["size"])):
        trained, untrained = losses["trained"], losses["untrained"]
        lines.append(f"Held-out {about['loss']}: {trained:.3f}, against {untrained:.3f} untrained.")
        if trained >= untrained:
            lines.append("It does not beat the untrained model: use more text or a smaller size.")
    return lines + about.get("notes", [])
