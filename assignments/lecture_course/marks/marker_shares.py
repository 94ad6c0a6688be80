"""Divide the marking among a team: evenly, and by whole questions where that is even enough."""

EVEN_ENOUGH = 0.15  # how far above an even share a marker's may be, for the sake of whole questions

Share = dict[int, range]  # by question: which of its groups of answers


def divide(sizes: list[int], markers: int) -> list[Share]:
    """Return each marker's share of the marking. ``sizes`` holds the number of groups to mark in each question."""
    even = sum(sizes) / markers
    whole = _by_whole_questions(sizes, markers)
    if max(map(workload, whole)) <= even * (1 + EVEN_ENOUGH):
        return whole

    starts = [sum(sizes[:question]) for question in range(len(sizes) + 1)]
    cuts = [_snapped(marker * even, starts, even * EVEN_ENOUGH / 2) for marker in range(markers + 1)]
    shares = []
    for first, last in zip(cuts, cuts[1:]):
        spans = [range(max(first - start, 0), min(last - start, size)) for start, size in zip(starts, sizes)]
        shares.append({question: span for question, span in enumerate(spans) if span})
    return shares


def workload(share: Share) -> int:
    """Return how many groups of answers a share holds."""
    return sum(map(len, share.values()))


def _by_whole_questions(sizes: list[int], markers: int) -> list[Share]:
    shares: list[Share] = [{} for _ in range(markers)]
    for question in sorted(range(len(sizes)), key=lambda question: -sizes[question]):
        if sizes[question]:
            min(shares, key=workload)[question] = range(sizes[question])
    return shares


def _snapped(cut: float, boundaries: list[int], reach: float) -> int:
    nearest = min(boundaries, key=lambda boundary: abs(boundary - cut))
    return nearest if abs(nearest - cut) <= reach else round(cut)
