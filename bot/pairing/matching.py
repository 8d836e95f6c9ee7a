"""The cheapest way to put everyone in twos, by networkx's weighted matching."""

from collections.abc import Mapping


def cheapest_pairs(costs: Mapping[tuple[int, int], int]) -> set[tuple[int, int]]:
    """Returns as many pairs as there can be, at the least cost. Costs are whole numbers, so that this is exact."""
    import networkx  # Late: it costs a sixth of a second and 20 MB, and many servers never pair a round.

    graph, dearest = networkx.Graph(), max(costs.values(), default=0) + 1
    graph.add_weighted_edges_from((*edge, dearest - cost) for edge, cost in costs.items())
    return set(networkx.max_weight_matching(graph, maxcardinality=True))
