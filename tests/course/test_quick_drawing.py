"""The grader's shortcuts change no pixel of a plot."""

import io

import numpy as np
import pytest
from matplotlib.figure import Figure

from lecture_course.sandbox.child.quick_drawing import quickly

X = np.linspace(0.1, 10, 30)
PLOTS = {
    "labelled": "ax.plot(X, X**9, label='fit'); ax.set(xlabel='$x_1$', ylabel='y', title='A title'); ax.legend()",
    "styled ticks": "ax.plot(X); ax.grid(ls=':'); ax.tick_params(top=True, labeltop=True, labelrotation=40, color='r')",
    "one red label": "ax.bar(['a', 'bb', 'ccc'], [1, 2, 3]); ax.get_xticklabels()[1].set(color='r', fontsize=20)",
    "logarithmic twin": "ax.loglog(X, X**3); ax.twinx().plot(X, -X); ax.secondary_xaxis('top', (np.sqrt, np.square))",
    "equal aspect": "ax.imshow(np.outer(X, X[:9])); figure.colorbar(ax.images[0], label='height'); ax.set_title('t')",
    "limits follow aspect": "ax.plot(X, X / 9); ax.axis('equal'); ax.spines['left'].set_position('center')",
    "wrapped": "ax.set_title('word ' * 40, wrap=True); ax.annotate('here', (0.5, 0.5), (0.1, 0.9), arrowprops={})",
    "contours": "ax.clabel(ax.contour(np.outer(X, X))); ax.table([['a', 'long ' * 9]]); ax.inset_axes([0, 0, 0.4, 0.4])",
    "polar": "ax.remove(); figure.add_subplot(polar=True).plot(X, X)",
    "solid": "ax.remove(); figure.add_subplot(projection='3d', title='t', xlabel='x').plot(X, X, np.sin(X))",
    "shared": "ax.remove(); [each.plot(X * k) for k, each in enumerate(figure.subplots(2, sharex=True, sharey=True))]",
}


def pixels(code, layout, crop):
    figure = Figure(figsize=(4, 3), layout=layout)
    exec(code, {"figure": figure, "ax": figure.add_subplot(), "X": X, "np": np})
    file = io.BytesIO()
    figure.savefig(file, format="rgba", dpi=60, bbox_inches=crop)
    return file.getvalue()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("layout", "crop"), [(None, None), ("constrained", None), ("tight", "tight")])
@pytest.mark.parametrize("code", PLOTS.values(), ids=PLOTS)
def test_a_plot_is_the_same_with_the_shortcuts(code, layout, crop, monkeypatch):
    plain, save = pixels(code, layout, crop), Figure.savefig
    monkeypatch.setattr(Figure, "savefig", quickly()(save))
    assert (pixels(code, layout, crop) == plain) is True  # in this form, a failure prints no megabyte of pixels
