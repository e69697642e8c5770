"""The steps of each feature, through every interface that offers them."""
