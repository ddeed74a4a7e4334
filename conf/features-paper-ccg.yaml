# The paper's system with CCG features only.
features: [ccg, parg, mapping]
