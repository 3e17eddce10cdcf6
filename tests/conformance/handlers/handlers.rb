# frozen_string_literal: true

$stdout.syswrite 'loading'

require_relative 'protocol'

# An error whose message is an error.
class Unprintable < StandardError
  def message = raise('no message')
end

# A value with its own JSON.
class Third
  def to_json(*) = '"1/3"'
end

def recurse = recurse + 1

def background(input, _context)
  thread = Thread.new do
    sleep 0.02
    raise 'boom'
  end
  thread.join if input['wait']
  true
end

METHODS = {
  'negative-zero' => proc { [-0.0] },
  'doubles' => proc { [0.1, 5e-324, 2e23, Float::MAX] },
  '64-bits' => proc { (2**64) - 1 },
  '100-bits' => proc { 2**100 },
  'nan' => proc { { mean: Float::NAN } },
  'infinity' => proc { [-Float::INFINITY] },
  'not-text' => proc { "\xff".b },
  'guarded' => proc { Hash.new(0).merge(count: 1) },
  'opaque' => proc { { span: 1..2 } },
  'writes-itself' => proc { [Third.new] },
  'cycle' => proc { [].tap { _1 << _1 } },
  'integer-key' => proc { { 1 => 'one' } },
  'null-key' => proc { { nil => 'none' } },

  'copy' => proc { |input, _| input },
  'keys' => proc { |input| input.keys },
  'integer' => proc { |input| input['n'] },
  'double' => proc { |input| input['n'].to_s },

  'print' => proc { print('print').nil? },
  'write' => proc { IO.new(1, autoclose: false).syswrite('write') == 5 },
  'read' => proc { $stdin.read.size },
  'child' => proc { |script| system('sh', '-c', script) },

  'throw' => proc { |message| raise message },
  'throw-not-text' => proc { raise "boom \xff".b },
  'reject-not-text' => proc { raise Protocol::Rejection.new("\xff".b, name: 'bad') },
  'throw-other' => proc { raise NotImplementedError, 'boom' },
  'throw-unprintable' => proc { raise Unprintable },
  'recurse' => proc { recurse },
  'exit' => proc { exit 3 },
  'background' => method(:background),
  'linger' => proc { Thread.new { sleep }.alive? }
}.freeze

Protocol.serve(name: 'conformance', version: '1', methods: METHODS)
