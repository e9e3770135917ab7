add_library(stallview_test_support STATIC)
stallview_sources(stallview_test_support support)
target_sources(stallview_test_support PRIVATE ${PROJECT_SOURCE_DIR}/app/signal_handlers.cpp)
target_compile_definitions(stallview_test_support PRIVATE
    STALLVIEW_SOURCE_DIR="${PROJECT_SOURCE_DIR}" STALLVIEW_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(stallview_test_support PUBLIC stallview_core Qt6::Test)

# One program a folder. Each NAME_test.cpp in it is a Qt Test class, run by `PROGRAM NAME [FUNCTION...]`.
function(stallview_test_program folder)
    file(GLOB files CONFIGURE_DEPENDS ${folder}/*_test.cpp)
    if(NOT files)
        return()
    endif()
    add_executable(${folder}_tests EXCLUDE_FROM_ALL)
    stallview_sources(${folder}_tests ${folder})
    set_target_properties(${folder}_tests PROPERTIES AUTOMOC ON)
    target_link_libraries(${folder}_tests PRIVATE stallview_test_support ${ARGN})
    # Optimising the tests themselves takes far longer than it saves.
    target_compile_options(${folder}_tests PRIVATE -O0)
    # In a unity file g++ takes each test for a header, and warns of its file-local types.
    target_compile_options(${folder}_tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    add_dependencies(tests ${folder}_tests)
    # The tests that call core directly need no window, so a sanitizer's build of them is cheap.
    set(label program)
    if(NOT "stallview_ui" IN_LIST ARGN AND NOT folder STREQUAL "cli")
        set(label core)
        add_dependencies(tests_of_core ${folder}_tests)
    endif()
    foreach(file ${files})
        get_filename_component(name ${file} NAME_WE)
        string(REGEX REPLACE "_test$" "" name ${name})
        add_test(NAME ${folder}/${name} COMMAND ${folder}_tests ${name})
        set_tests_properties(${folder}/${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77)
        # QProcess forks in a way that ThreadSanitizer takes for an error.
        set_tests_properties(${folder}/${name} PROPERTIES ENVIRONMENT
            "TSAN_OPTIONS=die_after_fork=0:suppressions='${CMAKE_CURRENT_SOURCE_DIR}/thread-sanitizer.supp'")
    endforeach()
endfunction()

add_custom_target(tests DEPENDS stallview)
add_custom_target(tests_of_core)
stallview_test_program(core)
stallview_test_program(userspace)
stallview_test_program(io)
stallview_test_program(findings)
stallview_test_program(hosts)
stallview_test_program(jvm)
stallview_test_program(analysis)
stallview_test_program(why)
stallview_test_program(cli)
stallview_test_program(ui stallview_ui)

add_executable(benchmark EXCLUDE_FROM_ALL)
stallview_sources(benchmark bench)
target_link_libraries(benchmark PRIVATE stallview_test_support stallview_ui)
add_dependencies(benchmark stallview)
add_dependencies(tests benchmark)

# Always compiled, so that it cannot rot; only the fuzz preset can link it.
add_library(fuzzer_entry OBJECT EXCLUDE_FROM_ALL fuzz/fuzzer.cpp)
target_link_libraries(fuzzer_entry PUBLIC stallview_test_support)
add_dependencies(tests fuzzer_entry)
add_executable(fuzzer EXCLUDE_FROM_ALL)
target_link_libraries(fuzzer PRIVATE fuzzer_entry)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)

add_executable(pictures EXCLUDE_FROM_ALL pictures/pictures.cpp)
target_link_libraries(pictures PRIVATE stallview_test_support stallview_ui)
add_dependencies(tests pictures)
