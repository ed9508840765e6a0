"""The cases of test_every_view.py that /tuning refuses."""

REFUSALS = [
    ("/tuning hindsight", "scatter=250|rescale=1:-1e-250", "outside the range of floating-point"),
]
