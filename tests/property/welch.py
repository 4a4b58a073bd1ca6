"""Welch's t-test, worked out in another way than the program's."""
import math
from statistics import variance


def tail(t, degrees):
    """The chance that the size of Student's t exceeds `t`: its density over an angle, by the midpoint rule."""
    angle, steps = math.atan2(math.sqrt(degrees), t), 300
    points = [(step + 0.5) / steps for step in range(steps)]
    area = sum(math.sin(angle * x * x) ** (degrees - 1) * 2 * angle * x for x in points) / steps
    return 2 * area * math.exp(math.lgamma((degrees + 1) / 2) - math.lgamma(degrees / 2)) / math.sqrt(math.pi)


def level_of(margin, before, after, least_variance=0):
    """The chance that the true change lies outside an interval with this margin; None if no run differs."""
    terms = [(max(variance(side), least_variance) / len(side), len(side) - 1) for side in (before, after)]
    total = sum(term for term, _ in terms)
    if total == 0:
        return None
    degrees = total ** 2 / sum(term ** 2 / freedom for term, freedom in terms)
    return tail(margin / math.sqrt(total), float(degrees))
