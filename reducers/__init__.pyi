# The public names. `__init__.py` reads this file, which takes only relative `from` imports.
import rankwise._files.errors

from .auto.estimator import AutoPrototypes as AutoPrototypes
from .base import Reducer as Reducer
from .chain import Chain as Chain
from .data.dataset import Dataset as Dataset
from .data.encoder import Encoder as Encoder
from .data.encoder import read_encoder as read_encoder
from .data.keel import read_keel as read_keel
from .data.reading import as_dataset as as_dataset
from .data.reading import read_dataset as read_dataset
from .data.reading import sample_picture as sample_picture
from .data.reduction import Reduction as Reduction
from .data.reduction import reduce_data as reduce_data
from .generation.ampso import AMPSO as AMPSO
from .generation.enpc import ENPC as ENPC
from .generation.hyb import HYB as HYB
from .generation.ipade import IPADE as IPADE
from .generation.lpd import LPD as LPD
from .generation.lvq3 import LVQ3 as LVQ3
from .generation.lvqpru import LVQPRU as LVQPRU
from .generation.mixtgauss import MixtGauss as MixtGauss
from .generation.pso import PSO as PSO
from .generation.rsp3 import RSP3 as RSP3
from .one_nn import OneNN as OneNN
from .partitioned import Partitioned as Partitioned
from .selection.allknn import AllKNN as AllKNN
from .selection.chc import CHC as CHC
from .selection.drop3 import DROP3 as DROP3
from .selection.fcnn import FCNN as FCNN
from .selection.ga import GA as GA
from .selection.gabriel import GabrielEditing as GabrielEditing
from .selection.hart import Hart as Hart
from .selection.icf import ICF as ICF
from .selection.lsbo import LSBo as LSBo
from .selection.lssm import LSSm as LSSm
from .selection.mc1 import MC1 as MC1
from .selection.mss import MSS as MSS
from .selection.renn import RENN as RENN
from .selection.rmhc import RMHC as RMHC
from .selection.rnge import RNGE as RNGE
from .selection.rnn import RNN as RNN
from .selection.ssma import SSMA as SSMA
from .selection.tomek import TomekLinks as TomekLinks
from .selection.wilson import Wilson as Wilson
from .selection.wilson_hart import WilsonHart as WilsonHart
from .study.file import read_study_file as read_study_file
from .study.run import run_study as run_study
from .study.tables import Study as Study

InputError = rankwise._files.errors.InputError
