# The paper's system without the argument mapping model.
features: [ccg, parg, cfg, dependencies]
