package stdlib

import _ "embed"

// Each file is a string of its own, since an embed.FS copies what it reads.
var (
	//go:embed src/arg.ml
	argML string
	//go:embed src/arg.mli
	argMLI string
	//go:embed src/array.ml
	arrayML string
	//go:embed src/array.mli
	arrayMLI string
	//go:embed src/arrayLabels.ml
	arrayLabelsML string
	//go:embed src/arrayLabels.mli
	arrayLabelsMLI string
	//go:embed src/atomic.ml
	atomicML string
	//go:embed src/atomic.mli
	atomicMLI string
	//go:embed src/bool.ml
	boolML string
	//go:embed src/bool.mli
	boolMLI string
	//go:embed src/buffer.ml
	bufferML string
	//go:embed src/buffer.mli
	bufferMLI string
	//go:embed src/bytes.ml
	bytesML string
	//go:embed src/bytes.mli
	bytesMLI string
	//go:embed src/bytesLabels.ml
	bytesLabelsML string
	//go:embed src/bytesLabels.mli
	bytesLabelsMLI string
	//go:embed src/camlinternalFormat.ml
	camlinternalFormatML string
	//go:embed src/camlinternalFormat.mli
	camlinternalFormatMLI string
	//go:embed src/camlinternalFormatBasics.ml
	camlinternalFormatBasicsML string
	//go:embed src/camlinternalFormatBasics.mli
	camlinternalFormatBasicsMLI string
	//go:embed src/camlinternalLazy.ml
	camlinternalLazyML string
	//go:embed src/camlinternalLazy.mli
	camlinternalLazyMLI string
	//go:embed src/camlinternalUncaught.ml
	camlinternalUncaughtML string
	//go:embed src/camlinternalUncaught.mli
	camlinternalUncaughtMLI string
	//go:embed src/char.ml
	charML string
	//go:embed src/char.mli
	charMLI string
	//go:embed src/complex.ml
	complexML string
	//go:embed src/complex.mli
	complexMLI string
	//go:embed src/digest.ml
	digestML string
	//go:embed src/digest.mli
	digestMLI string
	//go:embed src/domain.ml
	domainML string
	//go:embed src/domain.mli
	domainMLI string
	//go:embed src/dynarray.ml
	dynarrayML string
	//go:embed src/dynarray.mli
	dynarrayMLI string
	//go:embed src/either.ml
	eitherML string
	//go:embed src/either.mli
	eitherMLI string
	//go:embed src/filename.ml
	filenameML string
	//go:embed src/filename.mli
	filenameMLI string
	//go:embed src/float.ml
	floatML string
	//go:embed src/float.mli
	floatMLI string
	//go:embed src/format.ml
	formatML string
	//go:embed src/format.mli
	formatMLI string
	//go:embed src/fun.ml
	funML string
	//go:embed src/fun.mli
	funMLI string
	//go:embed src/gc.ml
	gcML string
	//go:embed src/gc.mli
	gcMLI string
	//go:embed src/hashtbl.ml
	hashtblML string
	//go:embed src/hashtbl.mli
	hashtblMLI string
	//go:embed src/in_channel.ml
	inChannelML string
	//go:embed src/in_channel.mli
	inChannelMLI string
	//go:embed src/int.ml
	intML string
	//go:embed src/int.mli
	intMLI string
	//go:embed src/int32.ml
	int32ML string
	//go:embed src/int32.mli
	int32MLI string
	//go:embed src/int64.ml
	int64ML string
	//go:embed src/int64.mli
	int64MLI string
	//go:embed src/lazy.ml
	lazyML string
	//go:embed src/lazy.mli
	lazyMLI string
	//go:embed src/lexing.ml
	lexingML string
	//go:embed src/lexing.mli
	lexingMLI string
	//go:embed src/list.ml
	listML string
	//go:embed src/list.mli
	listMLI string
	//go:embed src/listLabels.ml
	listLabelsML string
	//go:embed src/listLabels.mli
	listLabelsMLI string
	//go:embed src/map.ml
	mapML string
	//go:embed src/map.mli
	mapMLI string
	//go:embed src/moreLabels.ml
	moreLabelsML string
	//go:embed src/moreLabels.mli
	moreLabelsMLI string
	//go:embed src/mutex.ml
	mutexML string
	//go:embed src/mutex.mli
	mutexMLI string
	//go:embed src/nativeint.ml
	nativeintML string
	//go:embed src/nativeint.mli
	nativeintMLI string
	//go:embed src/obj.ml
	objML string
	//go:embed src/obj.mli
	objMLI string
	//go:embed src/option.ml
	optionML string
	//go:embed src/option.mli
	optionMLI string
	//go:embed src/out_channel.ml
	outChannelML string
	//go:embed src/out_channel.mli
	outChannelMLI string
	//go:embed src/parsing.ml
	parsingML string
	//go:embed src/parsing.mli
	parsingMLI string
	//go:embed src/printexc.ml
	printexcML string
	//go:embed src/printexc.mli
	printexcMLI string
	//go:embed src/printf.ml
	printfML string
	//go:embed src/printf.mli
	printfMLI string
	//go:embed src/queue.ml
	queueML string
	//go:embed src/queue.mli
	queueMLI string
	//go:embed src/random.ml
	randomML string
	//go:embed src/random.mli
	randomMLI string
	//go:embed src/result.ml
	resultML string
	//go:embed src/result.mli
	resultMLI string
	//go:embed src/scanf.ml
	scanfML string
	//go:embed src/scanf.mli
	scanfMLI string
	//go:embed src/seq.ml
	seqML string
	//go:embed src/seq.mli
	seqMLI string
	//go:embed src/set.ml
	setML string
	//go:embed src/set.mli
	setMLI string
	//go:embed src/stack.ml
	stackML string
	//go:embed src/stack.mli
	stackMLI string
	//go:embed src/stdLabels.ml
	stdLabelsML string
	//go:embed src/stdLabels.mli
	stdLabelsMLI string
	//go:embed src/stdlib.ml
	stdlibML string
	//go:embed src/stdlib.mli
	stdlibMLI string
	//go:embed src/string.ml
	stringML string
	//go:embed src/string.mli
	stringMLI string
	//go:embed src/stringLabels.ml
	stringLabelsML string
	//go:embed src/stringLabels.mli
	stringLabelsMLI string
	//go:embed src/sys.ml
	sysML string
	//go:embed src/sys.mli
	sysMLI string
	//go:embed src/type.ml
	typeML string
	//go:embed src/type.mli
	typeMLI string
	//go:embed src/uchar.ml
	ucharML string
	//go:embed src/uchar.mli
	ucharMLI string
	//go:embed src/unit.ml
	unitML string
	//go:embed src/unit.mli
	unitMLI string
	//go:embed src/weak.ml
	weakML string
	//go:embed src/weak.mli
	weakMLI string
)

var modules = [...]struct {
	name       string
	impl, intf *string
}{
	{"Arg", &argML, &argMLI},
	{"Array", &arrayML, &arrayMLI},
	{"ArrayLabels", &arrayLabelsML, &arrayLabelsMLI},
	{"Atomic", &atomicML, &atomicMLI},
	{"Bool", &boolML, &boolMLI},
	{"Buffer", &bufferML, &bufferMLI},
	{"Bytes", &bytesML, &bytesMLI},
	{"BytesLabels", &bytesLabelsML, &bytesLabelsMLI},
	{"CamlinternalFormat", &camlinternalFormatML, &camlinternalFormatMLI},
	{"CamlinternalFormatBasics", &camlinternalFormatBasicsML, &camlinternalFormatBasicsMLI},
	{"CamlinternalLazy", &camlinternalLazyML, &camlinternalLazyMLI},
	{"CamlinternalUncaught", &camlinternalUncaughtML, &camlinternalUncaughtMLI},
	{"Char", &charML, &charMLI},
	{"Complex", &complexML, &complexMLI},
	{"Digest", &digestML, &digestMLI},
	{"Domain", &domainML, &domainMLI},
	{"Dynarray", &dynarrayML, &dynarrayMLI},
	{"Either", &eitherML, &eitherMLI},
	{"Filename", &filenameML, &filenameMLI},
	{"Float", &floatML, &floatMLI},
	{"Format", &formatML, &formatMLI},
	{"Fun", &funML, &funMLI},
	{"Gc", &gcML, &gcMLI},
	{"Hashtbl", &hashtblML, &hashtblMLI},
	{"In_channel", &inChannelML, &inChannelMLI},
	{"Int", &intML, &intMLI},
	{"Int32", &int32ML, &int32MLI},
	{"Int64", &int64ML, &int64MLI},
	{"Lazy", &lazyML, &lazyMLI},
	{"Lexing", &lexingML, &lexingMLI},
	{"List", &listML, &listMLI},
	{"ListLabels", &listLabelsML, &listLabelsMLI},
	{"Map", &mapML, &mapMLI},
	{"MoreLabels", &moreLabelsML, &moreLabelsMLI},
	{"Mutex", &mutexML, &mutexMLI},
	{"Nativeint", &nativeintML, &nativeintMLI},
	{"Obj", &objML, &objMLI},
	{"Option", &optionML, &optionMLI},
	{"Out_channel", &outChannelML, &outChannelMLI},
	{"Parsing", &parsingML, &parsingMLI},
	{"Printexc", &printexcML, &printexcMLI},
	{"Printf", &printfML, &printfMLI},
	{"Queue", &queueML, &queueMLI},
	{"Random", &randomML, &randomMLI},
	{"Result", &resultML, &resultMLI},
	{"Scanf", &scanfML, &scanfMLI},
	{"Seq", &seqML, &seqMLI},
	{"Set", &setML, &setMLI},
	{"Stack", &stackML, &stackMLI},
	{"StdLabels", &stdLabelsML, &stdLabelsMLI},
	{"Stdlib", &stdlibML, &stdlibMLI},
	{"String", &stringML, &stringMLI},
	{"StringLabels", &stringLabelsML, &stringLabelsMLI},
	{"Sys", &sysML, &sysMLI},
	{"Type", &typeML, &typeMLI},
	{"Uchar", &ucharML, &ucharMLI},
	{"Unit", &unitML, &unitMLI},
	{"Weak", &weakML, &weakMLI},
}
