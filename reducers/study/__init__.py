"""Cross-validating reducers over many data sets, into plain tables."""
