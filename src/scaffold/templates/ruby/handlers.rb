# frozen_string_literal: true

# Each handler takes a case's input, calls your library, and returns the output.

require_relative 'protocol'

def text_upper(input, _context)
  { text: input['text'].upcase }
end

def math_divide(input, _context)
  # Only a Rejection meets an expected error. Any other exception is a crash.
  raise Protocol::Rejection.new('b is zero', name: 'division-by-zero') if input['b'].zero?

  { quotient: input['a'] / input['b'] }
end

Protocol.serve(
  name: 'my-library',
  version: '0.1.0',
  methods: { 'text.upper' => method(:text_upper), 'math.divide' => method(:math_divide) }
)
