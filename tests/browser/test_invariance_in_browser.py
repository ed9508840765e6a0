"""/invariance in a real browser."""


def test_a_drag_moves_ogd_but_not_scinol_and_never_calls_the_server(visit):
    visitor, sent = visit("/invariance?mode=unit"), []
    assert "× 100, ScInOL₂ predicts the same" in visitor.headline.inner_text()
    network = visitor.context.new_cdp_session(visitor.page)
    network.send("Network.enable")
    network.on("Network.webSocketFrameSent", sent.append)
    box, mouse = visitor.player.get_by_role("slider").bounding_box(), visitor.page.mouse
    mouse.move(box["x"] + 0.8 * box["width"], box["y"] + box["height"] / 2)
    mouse.down()
    mouse.move(box["x"], box["y"] + box["height"] / 2, steps=20)
    mouse.up()
    assert visitor.settle().headline.inner_text() == (
        "With x2 × 0.001, ScInOL₂ predicts the same, but OGD's loss goes from 0.407 to 0.538."
    )
    assert sent == []


def test_each_picture_is_a_click_or_two_away_and_fits(visit):
    visitor = visit("/invariance?mode=unit")
    groups = {"Limits": ["shift", "rotation", "midstream", "outlier", "nnpa"]}
    groups |= {"Why": ["why", "standardise"], "Any factors": ["factors"]}
    for label, modes in groups.items():
        visitor.click(label)
        for mode in modes:
            if mode != modes[0]:
                visitor.page.locator(".ol-knobs [data-key=mode] select").select_option(mode)
            assert visitor.wait_for_setting("mode", mode).measure().misses == []
            if mode == "rotation":
                assert "rotated 45°, OGD predicts the same" in visitor.headline.inner_text()
    visitor.type("or type them", "8, -0.5")
    visitor.wait_for_setting("factors", "8,-0.5")
    assert "x1 × 8, x2 × −0.5, ScInOL₂ predicts the same" in visitor.headline.inner_text()
