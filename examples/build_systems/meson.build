project('game', 'c', meson_version: '>=1.0')

shader_header = generator(
  find_program('sheen', native: true),
  output: '@PLAINNAME@.h',
  depfile: '@PLAINNAME@.d',
  arguments: ['opt', '@INPUT@', '--header', '-o', '@OUTPUT@', '--depfile', '@DEPFILE@', '@EXTRA_ARGS@'],
)

executable('game', 'main.c', shader_header.process('shaders/sky.frag', extra_args: ['--target-env=vulkan1.3']))
