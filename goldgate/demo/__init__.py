"""An example project. Its tickets are generated, and its agents and models are simulated."""
