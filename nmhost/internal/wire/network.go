package wire

import "tabwire/nmhost/internal/api"

// The methods of the network operation.
var (
	SyncRequests = toBrowser[RequestSyncParams, RequestSyncResult]("syncRequests")
	Requests     = toHost[RequestBatch, Nothing]("requests")
)

// RequestSyncParams asks for a page's state, once every request that has finished has been sent.
type RequestSyncParams struct {
	Target
	WholeTab bool `json:"wholeTab"`
	// Detail asks for the headers and bodies of pending requests.
	Detail bool `json:"detail"`
}

// RequestSyncResult is the result of SyncRequests. Its Seq counts requests.
type RequestSyncResult struct {
	SyncResult
	// Pending requests stay in the browser. A host buffers one when it has an outcome.
	Pending []RawRequest `json:"pending"`
}

// RequestBatch carries finished requests, of any tabs, in the order of their seqs.
type RequestBatch struct {
	Requests []RawRequest `json:"requests"`
}

// RawRequest is a request before masking.
type RawRequest struct {
	api.RequestSummary
	TabID string `json:"tabId"`
	Frame int    `json:"frame"`
	// Site is the address that the access rules judged.
	Site string `json:"site"`
	// Revised says that the request was sent before, and that more is known now.
	Revised         bool     `json:"revised"`
	Time            float64  `json:"time"`
	WaitMs          int      `json:"waitMs"`
	Protocol        string   `json:"protocol"`
	RequestHeaders  []string `json:"requestHeaders"` // Names and values take turns.
	ResponseHeaders []string `json:"responseHeaders"`
	RequestBody     RawBody  `json:"requestBody"`
	ResponseBody    RawBody  `json:"responseBody"`
}

// RawBody is the start of a body.
type RawBody struct {
	Text string `json:"text"`
	// Note says why Text is not the body as it was sent.
	Note string `json:"note"`
	Cut  bool   `json:"cut,omitempty"`
	// Form says that Text lists the fields of a FormData, URL-encoded.
	Form bool `json:"form,omitempty"`
}
