boids_library(recording PUBLIC boids_csv boids_recording_format boids_sdk PRIVATE fmt::fmt)
