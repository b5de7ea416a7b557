pkg_check_modules(png_writer REQUIRED IMPORTED_TARGET spng)
rubble_tests(content_tests rubble_content rubble_protocol rubble_sim rubble_test_support
             nlohmann_json::nlohmann_json PkgConfig::png_writer)
