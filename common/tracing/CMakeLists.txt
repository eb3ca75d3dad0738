# The font is compiled in, so that a word has the same outline on every machine.
file(GLOB matplotlib_fonts $ENV{CMAKE_PREFIX_PATH}/lib/python3*/site-packages/matplotlib/mpl-data/fonts/ttf)
find_file(BOIDS_FONT DejaVuSans-Bold.ttf REQUIRED NO_CMAKE_FIND_ROOT_PATH HINTS ${matplotlib_fonts}
  PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF)
boids_embed(font ${BOIDS_FONT})
get_filename_component(font_folder ${BOIDS_FONT} DIRECTORY)
find_file(BOIDS_FONT_LICENCE NAMES LICENSE_DEJAVU doc/fonts-dejavu-core/copyright licenses/dejavu-sans-fonts/LICENSE
  licenses/ttf-dejavu/LICENSE PATHS ${font_folder} /usr/share NO_DEFAULT_PATH)

# Not by pkg-config, which would also demand the development files of GLib, FreeType and Graphite.
find_library(BOIDS_HARFBUZZ_LIBRARY harfbuzz REQUIRED)
find_path(BOIDS_HARFBUZZ_INCLUDE hb.h PATH_SUFFIXES harfbuzz REQUIRED)

boids_library(tracing PUBLIC boids_core
  PRIVATE boids_font ${BOIDS_HARFBUZZ_LIBRARY} JPEG::JPEG PNG::PNG tomlplusplus::tomlplusplus)
target_include_directories(boids_tracing SYSTEM PRIVATE ${BOIDS_HARFBUZZ_INCLUDE})
# A client traces no text, and so links neither HarfBuzz nor the font.
set_source_files_properties(text.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
