"""The thesis's pseudocode, step by step, with exact fractions where it is given them."""

from collections import defaultdict
from fractions import Fraction
from itertools import combinations

import networkx as nx
import numpy as np

from frontwatch.analytics.augur.network import Links


def as_links(paces):
    """{(low, high): pace} in the product's form."""
    ends = np.array(list(paces), dtype=np.int32).reshape(-1, 2)
    return Links(
        ends[:, 0], ends[:, 1], np.array([float(pace) for pace in paces.values()]), np.full(len(ends), 3)
    )


def slope(values):
    middle, mean = Fraction(len(values) - 1, 2), sum(values, Fraction(0)) / len(values)
    spread = sum((year - middle) ** 2 for year in range(len(values)))
    return sum((year - middle) * (value - mean) for year, value in enumerate(values)) / spread


def harmonic_mean(*values):
    return 0 if 0 in values else len(values) / sum(1 / value for value in values)


def strength(papers, year, first, second):
    """Eq. 4.3. `papers` are (year, set of topics)."""
    both, with_first, with_second = (
        sum(when == year and wanted <= topics for when, topics in papers)
        for wanted in ({first, second}, {first}, {second})
    )
    return harmonic_mean(Fraction(both, with_first), Fraction(both, with_second)) if both else 0


def evolutionary_network(papers, year, span=5, min_papers=1):
    years = range(year - span + 1, year + 1)
    pairs = [pair for when, topics in papers if when in years for pair in combinations(sorted(topics), 2)]
    return {
        pair: slope([strength(papers, each, *pair) for each in years])
        for pair in sorted(set(pairs))
        if pairs.count(pair) >= min_papers
    }


def triangles(links):
    neighbours = defaultdict(set)
    for low, high in links:
        neighbours[low].add(high)
    return [(low, high, third) for low, high in links for third in neighbours[low] & neighbours[high]]


def acpm(paces, threshold=0, links_per_area=15, overlap=0.7):
    """Code 3 and Code 4, on a clique graph that is really built. Gives (topics, links, score) by rank."""
    paces = {link: pace for link, pace in paces.items() if pace > 0}
    pace_of = {
        clique: harmonic_mean(*(paces[link] for link in combinations(clique, 2)))
        for clique in triangles(paces)
    }
    cliques = sorted((c for c in pace_of if pace_of[c] > threshold), key=lambda c: (-pace_of[c], c))
    sharing = defaultdict(list)
    for place, clique in enumerate(cliques):
        for link in combinations(clique, 2):
            sharing[link].append(place)
    adjacent = [{other for link in combinations(clique, 2) for other in sharing[link]} for clique in cliques]
    communities = []
    for place, clique in enumerate(cliques):
        if place == min(adjacent[place]):
            ego = set().union(*(adjacent[near] for near in adjacent[place]))
            links = {link for member in ego for link in combinations(cliques[member], 2)}
            kept = sorted(links, key=lambda link: (-paces[link], link))[:links_per_area]
            communities.append(({topic for link in kept for topic in link}, set(kept), pace_of[clique]))
    return merge(communities, overlap)


def merge(communities, overlap):
    areas, seen = [], set()
    for topics, links, score in communities:
        if frozenset(topics) in seen:
            continue
        seen.add(frozenset(topics))
        for area_topics, area_links, _ in areas:
            if len(topics & area_topics) / len(topics | area_topics) > overlap:
                area_topics |= topics
                area_links |= links
                break
        else:
            areas.append((set(topics), set(links), score))
    return areas


def clique_percolation(links):
    return sorted(map(sorted, nx.community.k_clique_communities(nx.Graph(list(links)), 3)))


def plain(areas):
    """The product's areas as (topics, links), to compare with `acpm`."""
    return [
        (set(topics.tolist()), set(zip(links.source.tolist(), links.target.tolist(), strict=True)))
        for topics, links in zip(areas.topics, map(areas.links, range(len(areas))), strict=True)
    ]
