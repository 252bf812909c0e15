import Fibnim.Catalogue
