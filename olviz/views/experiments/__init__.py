"""/experiments: the ScInOL paper's toy experiment."""
