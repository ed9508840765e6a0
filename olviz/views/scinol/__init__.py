"""/scinol: how ScInOL's weights move, and why."""
