from dataclasses import dataclass


@dataclass(frozen=True)
class Unit:
    text: str
    lead_in: str
    stop: str
    sentence: int
    paragraph: int
