"""The Padé study: the two-sided estimator against the one-point estimator and four baselines.

It replicates Aghamiri, Hosseini, Green and Oommen (2025), called "the source paper" in this
package. That paper leaves several options unspecified, so the methods are compared under four
*readings*, each of which is one choice of those options; see `design.build_readings`.
"""
