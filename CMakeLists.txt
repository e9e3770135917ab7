cmake_minimum_required(VERSION 3.25)
project(Stallview VERSION 0.1.0 DESCRIPTION "Says what stalled in a kernel trace or a JVM, and who caused it" LANGUAGES CXX)

option(STALLVIEW_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers $<$<BOOL:${STALLVIEW_WERROR}>:-Werror>)
# Under -fPIC, g++ would otherwise inline no function that another file could call.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
include_directories(${PROJECT_SOURCE_DIR})

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Concurrent Widgets PrintSupport Svg Test)
find_package(QCustomPlotQt6 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Babeltrace2 REQUIRED IMPORTED_TARGET babeltrace2)
pkg_check_modules(LibArchive REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(LibDw REQUIRED IMPORTED_TARGET libdw libelf)
pkg_check_modules(LibZstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(LibTraceCmd REQUIRED IMPORTED_TARGET libtracecmd)
pkg_check_modules(LibTraceEvent REQUIRED IMPORTED_TARGET libtraceevent)
pkg_check_modules(XxHash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(ZLib REQUIRED IMPORTED_TARGET zlib)

# Adds every source file under the folders to the target.
function(stallview_sources target)
    foreach(folder ${ARGN})
        file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
        target_sources(${target} PRIVATE ${files})
    endforeach()
endfunction()

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
add_subdirectory(packaging)

enable_testing()
add_subdirectory(tests)
