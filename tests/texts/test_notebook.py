import re

import discdash
from discdash.pipeline.marking import notebook_html


def test_an_analysis_marks_its_relations_and_keeps_its_text_as_text():
    text = 'We paid $5 because "1 < 2" held. The roads were wet.'
    html = notebook_html(discdash.analyze(text, encoder=False))
    assert re.search(r'title="Contingency.Cause[^"]*Arg1: We paid \$5[^"]*">because<span', html)
    assert "&quot;1 &lt; 2&quot;" in html and "1 < 2" not in html
    assert re.search(r"held\. <span[^>]*>(<i>[\w ]*</i> [\w-]+ \d+%|unsure)</span>The", html)
