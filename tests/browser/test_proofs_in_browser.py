"""/proofs with a clicker."""

import pytest
from playwright.sync_api import expect


@pytest.mark.sweep
def test_a_clicker_walks_through_a_proof_offline_and_every_step_fits(visit):
    # An option gives it a tab of its own, so that the shared one stays online.
    visitor = visit("/proofs?learner=scinol2", viewport={"width": 1366, "height": 657})
    visitor.context.set_offline(True)
    for step in range(1, 9):
        assert visitor.settle().frame == step
        expect(visitor.headline).to_contain_text("✓ Holds", use_inner_text=True)
        expect(visitor.page.locator(".ol-stage .ol-surface:visible")).to_have_count(1)
        assert visitor.measure().cut_off == []
        visitor.press("PageDown")


def test_a_fault_leads_to_the_step_that_it_breaks_and_another_proof_starts_afresh(visit):
    visitor = visit("/proofs")
    visitor.page.get_by_label("plant a fault").select_option("timid")
    assert visitor.wait_for_setting("fault", "timid").frame == 3
    expect(visitor.headline).to_contain_text("✗ Fails", use_inner_text=True)
    visitor.page.get_by_label("proof", exact=True).select_option("ogd")
    assert visitor.wait_for_setting("learner", "ogd").frame == 1
