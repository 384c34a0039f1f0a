from ui_support import open_page, page_text


def test_the_forecast_names_its_corpus_and_counts_only_the_claims_that_it_can_test(home):
    app = open_page("findings", paper="han", results="ita.pdtb.luna")
    [forecast] = (each for each in app.expander if "computing on sample" in each.label)
    assert "2 of 5 claims can be tested" in forecast.caption[0].value
    assert "on LUNA" in page_text(app) and "ita.pdtb.luna" not in page_text(app)
