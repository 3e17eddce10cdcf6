# frozen_string_literal: true

# Compiles Rúnar contracts with the Ruby compiler.

require_relative '../../../adapters/ruby/protocol'
require 'runar_compiler'
require 'tmpdir'

# The compiler reads only files, and chooses a parser by the name.
def with_source_file(contract)
  Dir.mktmpdir do |folder|
    path = File.join(folder, File.basename(contract['file_name']))
    File.write(path, contract['source'])
    yield path
  rescue RunarCompiler::CompilationError => e
    raise Protocol::Rejection, e.message.gsub("#{folder}/", '')
  end
end

def compile(contract, _context)
  with_source_file(contract) do |path|
    options = { disable_constant_folding: !contract['fold'] }
    ir = RunarCompiler.compile_source_to_ir(path, **options)
    # What `--emit-ir` prints; the compiler has no public name for it.
    { ir: RunarCompiler::CLI._anf_to_camel_dict(ir), script: RunarCompiler.compile_from_source(path, **options).script }
  end
end

def parse(contract, _context)
  with_source_file(contract) { |path| RunarCompiler.parse_and_validate_only(path) }
  "parser ok\n" # as `--parse-only` prints
end

Protocol.serve(
  name: 'runar-compiler-ruby',
  version: RunarCompiler::COMPILER_VERSION,
  methods: { 'runar.compile' => method(:compile), 'runar.parse' => method(:parse) }
)
