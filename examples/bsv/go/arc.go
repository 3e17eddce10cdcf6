// What the SDK's ARC client makes of a server's reply. No request leaves the process.
package main

import (
	"bytes"
	"io"
	"net/http"

	"github.com/bsv-blockchain/go-sdk/transaction"
	"github.com/bsv-blockchain/go-sdk/transaction/broadcaster"
)

type server struct{ reply input }

func (s server) Do(*http.Request) (*http.Response, error) {
	body := io.NopCloser(bytes.NewReader(s.reply["body"]))
	return &http.Response{StatusCode: field[int](s.reply, "status"), Body: body}, nil
}

func arcReply(in input) output {
	arc := broadcaster.Arc{Client: server{in}}
	if success, _ := arc.Broadcast(transaction.NewTransaction()); success != nil {
		return output{"accepted": true, "txid": success.Txid}
	}
	return output{"accepted": false}
}
