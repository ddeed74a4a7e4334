# Every feature that needs only a derivation, as in the bundled ccg model.
features: [ccg, parg, mapping, conjunctions, frames]
