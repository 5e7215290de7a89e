"""`glsim render` on many models or views.

One process plans the job and writes every file. Workers, in it or on a Ray cluster, turn a `Task`
into the bytes of some files, and keep nothing that another worker could not make again.
"""
