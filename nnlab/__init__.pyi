# The public names. `__init__.py` reads this list, so a line here is all that a new name needs.
# Type checkers take a name as public only in the form `name as name`.

from nnlab.data.builtin import make_dataset as make_dataset
from nnlab.data.dataset import Dataset as Dataset
from nnlab.data.fisher import fisher_scores as fisher_scores
from nnlab.data.preparation import Preparation as Preparation
from nnlab.data.tables import read_table as read_table
from nnlab.errors import InputError as InputError
from nnlab.experiments.comparison import compare as compare
from nnlab.experiments.comparison import make_splits as make_splits
from nnlab.experiments.latex import to_latex as to_latex
from nnlab.experiments.measures import k_occurrences as k_occurrences
from nnlab.experiments.measures import nearest_others as nearest_others
from nnlab.experiments.measures import precision_at as precision_at
from nnlab.experiments.measures import relative_contrast as relative_contrast
from nnlab.experiments.statistics import friedman as friedman
from nnlab.experiments.statistics import pairwise_tests as pairwise_tests
from nnlab.experiments.sweeps import sweep_data as sweep_data
from nnlab.experiments.sweeps import sweep_k as sweep_k
from nnlab.experiments.sweeps import sweep_lambda as sweep_lambda
from nnlab.experiments.sweeps import sweep_size as sweep_size
from nnlab.notebook.widget import explore as explore
from nnlab.rules.dissimilarity import dissimilarity as dissimilarity
from nnlab.rules.ibt import IBTClassifier as IBTClassifier
from nnlab.rules.idc import IDCClassifier as IDCClassifier
from nnlab.rules.knn import KNNClassifier as KNNClassifier
from nnlab.rules.maps import decision_map as decision_map
from nnlab.rules.pseudo import HarmonicLMClassifier as HarmonicLMClassifier
from nnlab.rules.pseudo import LMKNNClassifier as LMKNNClassifier
from nnlab.rules.pseudo import LMPNNClassifier as LMPNNClassifier
from nnlab.rules.pseudo import MAPNNClassifier as MAPNNClassifier
from nnlab.rules.pseudo import PNNClassifier as PNNClassifier
from nnlab.rules.spheres import AdaptiveNNClassifier as AdaptiveNNClassifier
from nnlab.rules.spheres import BlendClassifier as BlendClassifier
from nnlab.rules.spheres import HypersphereClassifier as HypersphereClassifier
from nnlab.rules.tbc import TBCClassifier as TBCClassifier
from nnlab.rules.thinning import condensed_rows as condensed_rows
from nnlab.rules.thinning import edited_rows as edited_rows
from nnlab.rules.votes import WKNNClassifier as WKNNClassifier
from nnlab.scene.model import Scene as Scene
from nnlab.scene.storage import load_scene as load_scene
from nnlab.views.error_curve import error_curve as error_curve
from nnlab.views.export import save_figure as save_figure
from nnlab.views.on_axes import plot_map as plot_map
from nnlab.views.on_axes import plot_ranks as plot_ranks

__version__: str
from nnlab.rules.map_sweeps import decision_maps as decision_maps
