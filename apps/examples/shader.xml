<?xml version="1.0"?>
<FlowModelInfo>
  <NumData>2</NumData>
  <DataType>FLOAT</DataType>
  <NumInput>2</NumInput>
  <NumOutput>1</NumOutput>
  <ShaderProgram><![CDATA[
    uniform sampler2D x;
    uniform sampler2D y_before;
    uniform vec2 weights;
    void main() {
      vec2 at = gl_TexCoord[0].xy;
      gl_FragData[0] = weights.x * texture2D(x, at) + weights.y * texture2D(y_before, at);
    }]]></ShaderProgram>
  <LangType>SHADERLANG_GLSL</LangType>
  <NumConstant>1</NumConstant>
  <ConstNames>weights</ConstNames>
  <ConstTypes>FLOAT2</ConstTypes>
  <ConstValues>1,0.5</ConstValues>
</FlowModelInfo>
