# Each example is a whole program, built as a user builds one.
add_custom_target(yoke_examples)
foreach(name ad_views black_scholes breadth_first brusselator conjugate_gradients dot_product flow_models gaussian_blur
    image_pipeline k_means mandelbrot matrix_product nas_cg nas_ep nas_is nas_mg nbody pearson pi prefix_sums sensor_stream
    simpson sobel tpch video_frames wave word_frequencies)
  add_executable(yoke_example_${name} ${name}.cpp)
  target_link_libraries(yoke_example_${name} PRIVATE yoke::yoke)
  set_target_properties(yoke_example_${name} PROPERTIES YOKE_AS_A_USER ON)
  yoke_strict(yoke_example_${name})
  add_dependencies(yoke_examples yoke_example_${name})
endforeach()

yoke_embed(yoke_example_flow_models matrix_product.xml recursive_filter.xml)

if(YOKE_HAS_CC)
  foreach(name correlation matrix_product nbody simpson squares)
    yoke_c_program(yoke_example_c_${name} c/${name}.c)
    add_dependencies(yoke_examples yoke_example_c_${name}_builds)
  endforeach()
endif()

if(TARGET yoke::mpi)
  add_executable(yoke_example_primes primes.cpp)
  target_link_libraries(yoke_example_primes PRIVATE yoke::mpi)
  yoke_strict(yoke_example_primes)
  add_dependencies(yoke_examples yoke_example_primes)
endif()

if(YOKE_WITH_NVCC)
  foreach(name own_cuda with_thrust)
    add_executable(yoke_example_${name} ${name}.cu)
    target_link_libraries(yoke_example_${name} PRIVATE yoke::yoke)
    add_dependencies(yoke_examples yoke_example_${name})
  endforeach()
endif()
