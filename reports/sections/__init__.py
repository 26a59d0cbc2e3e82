"""The parts of a report. Each turns a comparison into blocks, and computes no statistic."""
