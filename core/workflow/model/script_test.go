package model_test

import "testing"

func rule(answer string) string {
	return "function check() { var p = workflowData.getPayload(), node = jcrSession.getNode(p); return " + answer + " }"
}

func TestScriptsReadGettersAsRhinoDoes(t *testing.T) {
	expectAnswers(t, "script", map[string]bool{
		rule(`workflowData.payloadType == "JCR_PATH" && workflowData.payload == p`):       true,
		rule(`workItem.workflow.initiator == "author"`):                                   true,
		rule(`node.name == "news" && node.primaryNodeType.name == "cq:Page"`):             true,
		rule(`node.getProperty("jcr:content/jcr:title").value.string == "News"`):          true,
		rule(`node.getProperty("jcr:content/cq:tags").multiple && "".empty`):              true,
		rule(`node["jcr:content"]["jcr:title"] == "News" && "" + node == p`):              true,
		rule(`workflowData.metaDataMap.action == "Approve"`):                              true,
		rule(`workflowSession.session.nodeExists(p) && JSON.stringify(workItem) == "{}"`): true,
	})
	expectFailures(t, "script", map[string]string{
		rule(`workflowData.payloadKind == "JCR_PATH"`): "workflowData has no payloadKind",
		rule(`node.locked`):                            "the node /content/news has no locked",
		rule(`typeof node.getNodes == "function"`):     "has no getNodes",
		rule(`workflowData.metaDataMap.empty`):         "the metadata map has no empty",
		rule(`node.title = "a"`):                       "a condition cannot change",
	})
}

func TestAnAbsentEntryIsUndefinedInScripts(t *testing.T) {
	expectAnswers(t, "script", map[string]bool{
		rule(`node["hideInNav"] == "true"`):                                      false,
		rule(`workflowData.metaDataMap.approved == true`):                        false,
		rule(`node.isHidden === undefined && node.property === undefined`):       true,
		rule(`typeof log.isDebugEnabled == "function" && !log.isDebugEnabled()`): true,
	})
}

func TestScriptsDoNotMistakeJavasStringsForJavaScripts(t *testing.T) {
	expectAnswers(t, "script", map[string]bool{
		rule(`p.length() == 13 && p.length == 13 && ".length()".length == 9`):                          true,
		rule(`p.replace("/content", "") == "/news" && p.replace(/\//, "") == "content/news"`):          true,
		rule(`!/"/.test(p) && p.length() == 13 && p != "x" && /a.length()/.source.length == 10`):       true,
		"var f = (s) => { var n = [s?.length()]; return `${n[0]}.length()` }; f('ab') == '2.length()'": true,
		rule(`p.replaceAll("/", "_") == "_content_news"`):                                              true,
		rule(`"a.b".split("\\.")[1] == "b" && "a.b".split(".")[1] == "b"`):                             true,
		`payload.replace("/", "") == "content/news"`:                                                   true,
	})
	expectFailures(t, "script", map[string]string{rule(`p.toString().replace("/", "_") == "_content_news"`): "use replaceAll"})
}
