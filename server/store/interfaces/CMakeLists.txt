# What sessions, the directory and tokens need of a store. They link this, and not SQLite or Redis.
add_library(boids_store_interfaces INTERFACE)
target_link_libraries(boids_store_interfaces INTERFACE boids_core boids_proto)
