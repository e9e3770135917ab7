add_executable(stallview)
stallview_sources(stallview .)
target_compile_definitions(stallview PRIVATE STALLVIEW_VERSION="${PROJECT_VERSION}")
target_link_libraries(stallview PRIVATE stallview_ui)
# The loader looks for each of 18,000 symbols in the libraries in turn. These have most of them, so they come first.
target_link_options(stallview PRIVATE LINKER:--push-state,--no-as-needed
    $<TARGET_LINKER_FILE:QCustomPlotQt6::QCustomPlotQt6> $<TARGET_LINKER_FILE:Qt6::Core> $<TARGET_LINKER_FILE:Qt6::Gui>
    -lstdc++ $<TARGET_LINKER_FILE:Qt6::Widgets> LINKER:--pop-state)
