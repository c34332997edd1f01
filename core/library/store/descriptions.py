"""A feature set as JSON, so that its matrix is searchable by a Morelike that cannot compute it."""

import json
from dataclasses import astuple

from ....features.look.names import FeatureGroup
from ....features.sets import SETS, FeatureSet, PartLayout, numbered_group


def describe(feature_set: FeatureSet) -> str:
    groups = [[group.name, group.family, len(group.features)] for group in feature_set.groups]
    fields = {
        "title": feature_set.title,
        "groups": groups,
        "prior_weights": dict(feature_set.prior_weights),
    }
    if feature_set.phrase_space:
        fields["phrase_space"] = feature_set.phrase_space
    if feature_set.parts:
        fields["parts"] = astuple(feature_set.parts)
    if feature_set.is_own:
        fields["is_own"] = True
    return json.dumps(fields)


def stored_set(name: str, recipe: int, description: str) -> FeatureSet:
    """This version's record if the recipe is its own, and otherwise one with no extractor."""
    fields, ours = json.loads(description), SETS.get(name)
    if ours and (ours.recipe, ours.size) == (recipe, sum(size for *_, size in fields["groups"])):
        return ours
    names = {(g.name, len(g.features)): g.features for g in ours.groups} if ours else {}
    groups = tuple(
        FeatureGroup(group, family, names.get((group, size), numbered_group(group, size).features))
        for group, family, size in fields["groups"]
    )
    return FeatureSet(
        name,
        fields["title"],
        recipe,
        groups,
        fields["prior_weights"],
        fields.get("phrase_space"),
        parts=PartLayout(*fields["parts"]) if "parts" in fields else None,
        is_own=fields.get("is_own", False),
    )
