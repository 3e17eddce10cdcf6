# frozen_string_literal: true

require 'json'

# Speaks the orchestrator's protocol: JSON-RPC 2.0, one message a line.
# Copy this file unchanged, and call Protocol.serve with a table of handlers.
module Protocol
  # Keep the real stdout to ourselves, so that stray prints go to stderr.
  WIRE = $stdout.dup.binmode
  WIRE.sync = true
  $stdout.reopen($stderr)
  private_constant :WIRE

  # An answer other than an output. Any other exception counts as a crash.
  class Refusal < StandardError
    def initialize(rpc_code, cause, data = {})
      super(cause.to_s)
      @rpc_code = rpc_code
      @data = data.compact
    end

    def to_h = { code: @rpc_code, message: message.scrub, data: @data }
  end

  # The implementation refused the input.
  class Rejection < Refusal
    def initialize(cause, name: nil, code: nil) = super(1, cause, { name:, code: })
  end

  # The implementation lacks what this input needs.
  class Unsupported < Refusal
    def initialize(cause) = super(2, cause)
  end

  # The work went past one of the context's limits.
  class LimitReached < Refusal
    def initialize(cause) = super(3, cause)
  end

  # What a handler may know besides its input. `limits` may hold 'steps' and 'gas'. `state` is kept
  # from one step of a session to the next. `attached` may be given :usage, :trace and :meta, which
  # are sent beside the output and never compared.
  Context = Struct.new(:method_name, :limits, :trace_wanted, :session, :session_end, :state, :attached)

  # Turns each request into its reply.
  class Server
    def initialize(about, handlers)
      @handlers = { 'echo' => proc { |input| input } }.merge(handlers)
      @hello = { protocol: 1, language: 'ruby', methods: @handlers.keys, **about }
    end

    def reply(request)
      head = { jsonrpc: '2.0', id: request['id'] }
      encode(**head, result: answer(request['method'], request.fetch('params', {})))
    rescue Refusal => e
      encode(**head, error: e.to_h)
    rescue StandardError => e
      warn e.full_message
      encode(**head, error: Refusal.new(-32_603, e.inspect).to_h)
    end

    private

    def encode(**message) = JSON.generate(message, max_nesting: false)

    def answer(method, params)
      return @hello if method == 'initialize'

      handler = @handlers.fetch(method) { raise Refusal.new(-32_601, "no method #{method}") }
      context = context_for(method, params)
      { output: handler.call(params['input'], context), **context.attached }
    end

    def context_for(method, params)
      session, session_end = params.values_at('session', 'session_end')
      @state = {} unless session && session == @session
      @session = session_end ? nil : session
      Context.new(method, params['limits'] || {}, params['trace'], session, session_end, @state, {})
    end
  end

  # Answers requests until stdin closes. Each handler is called with the input and a Context.
  def self.serve(name:, version:, methods:, tier: nil, meta: nil)
    server = Server.new({ name:, version:, tier:, meta: }.compact, methods)
    $stdin.each_line { |line| WIRE.write("#{server.reply(JSON.parse(line, max_nesting: false))}\n") }
  end
end
